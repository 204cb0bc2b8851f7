"""Runs the revisions inside the transaction that ``homeadl.store.migrate`` has opened."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], transactional_ddl=True)
with context.begin_transaction():
    context.run_migrations()
