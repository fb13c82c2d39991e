"""KDE keeps a key for the first name that asked for it, and release 0.2.0 asked under other names."""

import re
from contextlib import suppress

from jeepney import DBusAddress, DBusErrorResponse, new_method_call
from jeepney.io.blocking import DBusConnection
from jeepney.wrappers import unwrap_msg

_SERVICE = "org.kde.kglobalaccel"
_OLD_COMPONENT = re.compile(r"/component/(desktop_search|token_desktop_search_[0-9a-f]{16})")


def forget_old_hotkeys(bus: DBusConnection) -> None:
    registry = DBusAddress("/kglobalaccel", _SERVICE, "org.kde.KGlobalAccel")
    with suppress(DBusErrorResponse):
        (paths,) = unwrap_msg(bus.send_and_get_reply(new_method_call(registry, "allComponents")))
        for path in filter(_OLD_COMPONENT.fullmatch, paths):
            component = DBusAddress(path, _SERVICE, f"{_SERVICE}.Component")
            bus.send_and_get_reply(new_method_call(component, "cleanUp"))
