"""Takes over what release 0.3.0 stored. Nothing else knows those formats."""
