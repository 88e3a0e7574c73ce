"""The Coordination page's panels."""
