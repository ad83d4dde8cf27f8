"""What icode gives to the Python programs that it runs."""
