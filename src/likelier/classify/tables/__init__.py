"""Files and dataframes as batches of rows, and predictions as files."""
