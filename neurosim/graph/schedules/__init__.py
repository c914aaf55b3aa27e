"""The schedules, which say when neurons wake."""
