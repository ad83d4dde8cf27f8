"""The process in which icode runs the functions of one workflow. It speaks JSON Lines on its standard streams."""
