"""What differs between Linux, macOS and Windows. `portable` has the interfaces that each adapts."""

import sys

from desktop_search.systems.portable import Conventions, Drives, FileSystem, Processes

file_system: FileSystem
drives: Drives
processes: Processes
conventions: Conventions

if sys.platform == "win32":
    from desktop_search.systems.windows.conventions import WINDOWS_CONVENTIONS
    from desktop_search.systems.windows.drives import WindowsDrives
    from desktop_search.systems.windows.file_system import WindowsFileSystem
    from desktop_search.systems.windows.processes import WindowsProcesses

    file_system, drives, processes = WindowsFileSystem(), WindowsDrives(), WindowsProcesses()
    conventions = WINDOWS_CONVENTIONS
elif sys.platform == "darwin":
    from desktop_search.systems.macos import MAC_CONVENTIONS, MacDrives, MacFileSystem, MacProcesses

    file_system, drives, processes = MacFileSystem(), MacDrives(), MacProcesses()
    conventions = MAC_CONVENTIONS
else:
    from desktop_search.systems.linux import LINUX_CONVENTIONS, LinuxProcesses

    file_system, drives = FileSystem(), Drives()
    processes = LinuxProcesses() if sys.platform == "linux" else Processes()
    conventions = LINUX_CONVENTIONS if sys.platform == "linux" else Conventions()
