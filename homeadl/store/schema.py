"""What the tables share. Each table stands in the module that queries it."""

from sqlalchemy import MetaData

FORMAT = "1"
"""The newest revision under migrations/."""

metadata = MetaData()
