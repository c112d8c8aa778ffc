"""What the stand-ins for the published scripts run."""
