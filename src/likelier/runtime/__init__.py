"""Running a job: threads, progress and Dask."""
