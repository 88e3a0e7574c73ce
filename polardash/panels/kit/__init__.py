"""What panels are made from: their definition, drawings, colours and wording."""
