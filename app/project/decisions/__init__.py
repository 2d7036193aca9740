"""`decisions.csv`: reading it, changing it safely, and finding the forms that it is about."""
