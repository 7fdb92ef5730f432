package weir.web.http;

/** A request cannot be met. The message says why, and what to do. */
final class HttpError extends RuntimeException {
    private static final long serialVersionUID = 1;

    final int status;

    HttpError(int status, String message) {
        super(message);
        this.status = status;
    }
}
