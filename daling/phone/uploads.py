"""Takes a request's photos to files on disk, so that memory never holds a whole upload."""

import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request

from daling.refusal import RefusalError
from vision.internal import limits

_FRAMING_BYTES = 100_000  # ample for the headers between the files of a form
_LONGEST_UPLOAD = limits.MOST_PHOTOS * limits.MOST_BYTES + _FRAMING_BYTES


@asynccontextmanager
async def spooled_photos(request: Request) -> AsyncIterator[list[Path]]:
    """The files of the form's `photo` field, which are deleted on leaving."""
    length = request.headers.get("content-length", "")
    if not length.isdecimal():
        raise RefusalError("bad-tap")
    if int(length) > _LONGEST_UPLOAD:
        raise RefusalError("too-large")
    with TemporaryDirectory(prefix="daling-") as folder:
        try:
            async with request.form() as form:
                uploads = [one for one in form.getlist("photo") if isinstance(one, UploadFile)]
                limits.check_photo_count(len(uploads))
                limits.check_length(max(upload.size or 0 for upload in uploads))
                paths = [Path(folder, str(number)) for number in range(len(uploads))]
                for upload, path in zip(uploads, paths, strict=True):
                    await run_in_threadpool(_save, upload, path)
        except HTTPException:
            raise RefusalError("bad-tap") from None
        except OSError:
            raise RefusalError("ledger-full") from None
        yield paths


def _save(upload: UploadFile, path: Path) -> None:
    with upload.file, path.open("wb") as file:
        shutil.copyfileobj(upload.file, file)
