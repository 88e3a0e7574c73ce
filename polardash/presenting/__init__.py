"""A data set as others see it: with the user's names and story, perhaps under pseudonyms."""
