"""Write a contest problem's format once; generate, validate, check and judge from it."""
