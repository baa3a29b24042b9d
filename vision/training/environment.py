"""What a training process needs set before it starts."""

WORKER_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    # glibc otherwise hands each large tensor back to the system, and every step pays to map it again.
    "MALLOC_TRIM_THRESHOLD_": "2000000000",
    "MALLOC_MMAP_THRESHOLD_": "2000000000",
}
