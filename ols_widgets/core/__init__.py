"""The mathematics. It knows nothing of files, pictures or widgets."""
