"""The methods of `workspace.db`."""

import pandas as pd

from vasari.api.method_group import MethodGroup
from vasari.commands import db
from vasari.records.path_types import PathLike


class Database(MethodGroup):
    """The workspace's local Neo4j server. Vasari also starts and stops it automatically."""

    def start(self) -> None:
        """Start the server, and create an empty workspace if there is none."""
        db.start_server(self._session)

    def stop(self, *, force: bool = False) -> bool:
        """Stop the server. The next call that needs it starts it again.

        Parameters
        ----------
        force
            Stop it even while another command, notebook or explorer uses it.

        Returns
        -------
        bool
            Whether it was running.
        """
        return db.stop_server(self._session, force=force)

    def status(self, show_password: bool = False) -> pd.DataFrame:
        """Describe the server, without starting it.

        Parameters
        ----------
        show_password
            Add the column `password`, to connect another program.

        Returns
        -------
        DataFrame
            One row, with `state` (running, starting, stopped, external or "no workspace"),
            `disk_mb` and `folder`. A running server also has `uri`, `user`, `version`, `pid`,
            `idle_minutes` and `memory_mb`. An external one has only `state`, `uri` and `user`.
        """
        return db.get_server_status(self._session, show_password=show_password)

    def backup(self, file: PathLike, overwrite: bool = False) -> None:
        """Write the whole graph and the thumbnails to one ZIP file.

        This stops the server, so no other process may be using the workspace. A backup is a
        private copy: to share the collection, use `export`.

        Parameters
        ----------
        file
            The file to write.
        overwrite
            Replace `file` if it exists, even if it is an earlier backup.
        """
        db.create_backup(self._session, file, overwrite=overwrite)

    def restore(self, file: PathLike, overwrite: bool = False) -> None:
        """Restore the workspace from a backup. Nothing is replaced until Neo4j has opened it.

        Parameters
        ----------
        file
            A file that `backup` wrote.
        overwrite
            Replace the workspace if it exists.
        """
        db.restore_backup(self._session, file, overwrite=overwrite)
