"""Which attempt counts, adjustments, lateness and totals. Nothing here reads or writes."""
