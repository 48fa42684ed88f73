"""The person's terminal: tmux panes, the processes in them, and typing there safely."""
