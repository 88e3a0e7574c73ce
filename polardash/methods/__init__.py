"""Pure functions that several features share: arrays in, arrays out."""
