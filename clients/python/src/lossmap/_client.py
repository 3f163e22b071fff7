import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ._api import Api
from ._errors import LossmapError
from ._evals import Evals
from ._server import EmbeddedServer
from ._sign_in import sign_in
from ._simulation import Simulator

if TYPE_CHECKING:
    from typing_extensions import Self


class Client:
    """A connection to lossmap. Its methods are on `evals`.

    With no address it starts a private server, which stops at `close()` or when Python ends.

    Args:
        address: A deployment's `console_url`, or the address of a running `lossmap serve`.
        token: That server's token. By default, `LOSSMAP_TOKEN`; with none, Google's default credentials.
        credentials: google-auth credentials to use in place of the default ones.
        service_account: An account to sign in as, for which the credentials may sign.
        judge: For the private server: `none`, or `PROVIDER:MODEL` with gemini, openai, anthropic, vertex, bedrock
            or azure. By default, `LOSSMAP_JUDGE`.
        project: For the private server: a `gemini:` or `vertex:` judge then runs on Vertex AI, in this project.
        location: The same judge's location.
        home: For the private server: the folder that keeps the runs. By default, `.lossmap`.
        allow_projects: For the private server: the projects that it may read, such as `["phoenix:shop"]`.
        serve_options: Further options of `lossmap serve`, such as `["--config", "metrics.yaml"]`.
    """

    def __init__(
        self,
        address: str | None = None,
        *,
        token: str | None = None,
        credentials: Any = None,
        service_account: str | None = None,
        judge: str | None = None,
        project: str | None = None,
        location: str | None = None,
        home: str | os.PathLike[str] | None = None,
        allow_projects: Sequence[str] = (),
        serve_options: Sequence[str] = (),
    ) -> None:
        self._server = None
        simulator = Simulator()
        if address is None:
            _refuse("without an address", token=token, credentials=credentials, service_account=service_account)
            if isinstance(serve_options, str):
                raise LossmapError('Give serve_options as a list, such as ["--config", "metrics.yaml"].')
            flags = [f"--{name}={value}" for name, value in (("judge", judge), ("home", home)) if value]
            flags, variables = [*flags, *serve_options], _vertex_variables(project, location)
            allowed = [allow_projects] if isinstance(allow_projects, str) else allow_projects
            self._server = EmbeddedServer([*flags, *(f"--allow-project={name}" for name in allowed)], variables)
            simulator = Simulator(flags, variables)
            address, token = self._server.address, self._server.token
        else:
            own = {"judge": judge, "project": project, "location": location, "home": home}
            lists = {"allow_projects": allow_projects, "serve_options": serve_options}
            _refuse("with an address, where the server decides", **own, **lists)
            if token is None and not (credentials or service_account):
                token = os.environ.get("LOSSMAP_TOKEN")
        self._api = Api(address, self._server)
        sign_in(self._api, token and token.strip(), credentials, service_account)
        self.evals = Evals(self._api, simulator)

    def close(self) -> None:
        """Stops the private server. The runs stay in its home."""
        self._api.close()
        if self._server:
            self._server.stop()

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<lossmap.Client of {self._api.address}>"


def _refuse(when: str, **arguments: object) -> None:
    if given := [name for name, value in arguments.items() if value]:
        raise LossmapError(f"Leave out {' and '.join(given)}: there is no use for that {when}.")


def _vertex_variables(project: str | None, location: str | None) -> dict[str, str]:
    return {
        **({"GOOGLE_GENAI_USE_ENTERPRISE": "true", "GOOGLE_CLOUD_PROJECT": project} if project else {}),
        **({"GOOGLE_CLOUD_LOCATION": location} if location else {}),
    }
