"""The self-signed certificate for --https. It is kept, so that a phone warns about it only once."""

from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID

_LIFETIME = timedelta(days=825)  # the longest that iOS takes
_RENEWED_WITHIN = timedelta(days=30)
_CLOCK_ERROR = timedelta(days=1)  # a phone's clock may be behind the laptop's


def lasting_certificate(folder: Path, addresses: list[str]) -> Path:
    """A PEM file with a private key and its certificate for these addresses, and for any that it had."""
    path = folder / "https.pem"
    known = _still_certified(path)
    if not known.issuperset(addresses):
        folder.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
        path.write_bytes(_new_pem(sorted(known.union(addresses))))
    return path


def _still_certified(path: Path) -> set[str]:
    try:
        certificate = x509.load_pem_x509_certificate(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return set()
    if certificate.not_valid_after_utc - datetime.now(UTC) < _RENEWED_WITHIN:
        return set()
    names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    return {str(address) for address in names.get_values_for_type(x509.IPAddress)}


def _new_pem(addresses: list[str]) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Da Ling")])
    hosts = [x509.DNSName("localhost"), *(x509.IPAddress(ip_address(address)) for address in addresses)]
    start = datetime.now(UTC) - _CLOCK_ERROR
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + _LIFETIME)
        .add_extension(x509.SubjectAlternativeName(hosts), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return private + certificate.public_bytes(pem)
