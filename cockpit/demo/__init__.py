"""An invented history and live sessions, written as the agents would write them."""
