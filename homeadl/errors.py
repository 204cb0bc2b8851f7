"""The errors that a user can act on. Each message is one line: the cause, then the next step."""


class HomeadlError(Exception):
    """Anything that the command line reports without a traceback."""


class InputError(HomeadlError):
    """A file, line, message or form cannot be understood."""


class SettingsError(HomeadlError):
    """A setting is unknown, malformed or unsafe."""


class ModelError(HomeadlError):
    """A model cannot be read or trained."""


class StoreError(HomeadlError):
    """The data folder cannot be used."""


class BrokerError(HomeadlError):
    """The MQTT broker cannot be reached, or refuses us."""


class DamagedError(StoreError):
    """The database file is corrupt."""
