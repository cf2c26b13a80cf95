from tests.mock_services import create_mock_server, fake_clock, mock_server  # noqa: F401
