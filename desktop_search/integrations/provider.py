"""The `search-provider` command. The session bus starts it when a launcher asks, and it ends when idle."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from html import escape

from jeepney import (
    DBusAddress,
    HeaderFields,
    Message,
    MessageType,
    message_bus,
    new_error,
    new_method_call,
    new_method_return,
)
from jeepney.bus_messages import DBusNameFlags
from jeepney.io.blocking import open_dbus_connection

from desktop_search.desktop_entry import APP_ID, APP_NAME, PROVIDER_NAME
from desktop_search.errors import DesktopSearchError
from desktop_search.integrations.launchers import BusMethod, LauncherSearch
from desktop_search.records.printable import printable
from desktop_search.settings.home import Home

_IDLE_SECONDS = 120
_PRIMARY_OWNER = 1
_ERROR = "org.freedesktop.DBus.Error"

Interfaces = Mapping[str, Mapping[str, BusMethod]]


def provide_searches(home: Home, warn: Callable[[str], None]) -> None:
    def report(failure: str) -> None:
        warn(failure)
        _notify(failure)

    interfaces = LauncherSearch(home, report).interfaces()
    interfaces["org.freedesktop.DBus.Introspectable"] = {
        "Introspect": BusMethod((), "s", lambda: _description(interfaces))
    }
    try:
        bus = open_dbus_connection()
    except (KeyError, OSError, RuntimeError, ValueError):
        raise DesktopSearchError("There is no D-Bus session to provide searches on.") from None
    with bus, suppress(TimeoutError, ConnectionError):
        # Waiting for the reply as such would drop the call that started us, which comes before it.
        bus.send(message_bus.RequestName(PROVIDER_NAME, DBusNameFlags.do_not_queue))
        while True:
            message = bus.receive(timeout=_IDLE_SECONDS)
            if message.header.message_type is MessageType.method_call:
                bus.send(_reply(message, interfaces))
            elif HeaderFields.reply_serial in message.header.fields and message.body != (_PRIMARY_OWNER,):
                raise DesktopSearchError("Another process already provides searches to this session.")


def _reply(call: Message, interfaces: Interfaces) -> Message:
    fields = call.header.fields
    method = interfaces.get(fields.get(HeaderFields.interface), {}).get(fields[HeaderFields.member])
    if not method:
        return new_error(call, f"{_ERROR}.UnknownMethod", "s", ("There is no such method.",))
    if fields.get(HeaderFields.signature, "") != "".join(method.takes):
        return new_error(call, f"{_ERROR}.InvalidArgs", "s", (f"It takes {''.join(method.takes)}.",))
    try:
        value = method.run(*call.body)
    except (DesktopSearchError, OSError) as error:
        return new_error(call, f"{_ERROR}.Failed", "s", (printable(str(error)),))
    return new_method_return(call, method.gives, (value,)) if method.gives else new_method_return(call)


def _description(interfaces: Interfaces) -> str:
    lines = ["<node>"]
    for interface, methods in interfaces.items():
        lines.append(f'<interface name="{interface}">')
        for name, (takes, gives, _) in methods.items():
            arguments = [f'<arg type="{each}" direction="in"/>' for each in takes]
            arguments += [f'<arg type="{gives}" direction="out"/>'] * bool(gives)
            lines.append(f'<method name="{name}">{"".join(arguments)}</method>')
        lines.append("</interface>")
    return "\n".join([*lines, "</node>"])


def _notify(failure: str) -> None:
    """The launcher has closed by now, and nobody sees our standard error."""
    name = "org.freedesktop.Notifications"
    notifications = DBusAddress("/org/freedesktop/Notifications", name, name)
    values = (APP_NAME, 0, APP_ID, APP_NAME, escape(failure, quote=False), list[str](), dict[str, str](), -1)
    with suppress(OSError), open_dbus_connection() as bus:
        bus.send_and_get_reply(new_method_call(notifications, "Notify", "susssasa{sv}i", values), timeout=5)
