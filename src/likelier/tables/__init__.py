"""Reading tables: as `cells` in place to rewrite them, or as Polars `batches` to learn from them.

Both ways go through `names`, `dialect` and `json_lines`, which import neither NumPy nor Polars.
"""

PARQUET, ZIP = b"PAR1", b"PK\3\4"  # how such files start
