"""The shapes of requests and replies. The rules behind them are in the apps' forms and actions."""
