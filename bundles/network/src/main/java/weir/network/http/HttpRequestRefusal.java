package weir.network.http;

import java.util.Map;

/** Why a request was not taken. Its message is for the sender. */
final class HttpRequestRefusal extends Exception {
    private static final long serialVersionUID = 1;

    private final RefusalKind kind;

    enum RefusalKind {
        NOT_HTTP(400, false),
        MALFORMED(400, true),
        UNAUTHORIZED(401, false),
        FROM_WEB_PAGE(403, false),
        NOT_POST(405, false),
        TOO_SLOW(408, true),
        NO_LENGTH(411, true),
        TOO_LARGE(413, true),
        UNKNOWN_ENCODING(415, true),
        QUEUE_FULL(429, true),
        NO_ROOM(503, true);

        private final int status;
        private final boolean mayLoseRows;

        RefusalKind(int status, boolean mayLoseRows) {
            this.status = status;
            this.mayLoseRows = mayLoseRows;
        }

        int status() {
            return status;
        }

        /** Whether a rightful sender may have had rows in it. Nothing says that it will send them again. */
        boolean mayLoseRows() {
            return mayLoseRows;
        }

        Map<String, String> headers() {
            return switch (this) {
                case UNAUTHORIZED -> Map.of("WWW-Authenticate", "Bearer");
                case NOT_POST -> Map.of("Allow", "POST");
                case UNKNOWN_ENCODING -> Map.of("Accept-Encoding", "gzip");
                case QUEUE_FULL -> Map.of("Retry-After", "1");
                case NO_ROOM -> Map.of("Retry-After", "5");
                case NOT_HTTP, MALFORMED, FROM_WEB_PAGE, TOO_SLOW, NO_LENGTH, TOO_LARGE -> Map.of();
            };
        }
    }

    HttpRequestRefusal(RefusalKind kind, String message) {
        super(message, null, false, false);
        this.kind = kind;
    }

    RefusalKind kind() {
        return kind;
    }
}
