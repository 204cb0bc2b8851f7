"""A home's SQLite database.

``Store`` hands out transactions. Every other module here holds one table and its queries, as
functions that take the transaction's connection, ``db``.
"""

from homeadl.store.database import Store

__all__ = ["Store"]
