"""Commands: arguments in, messages out. Heavy imports wait until a command runs."""
