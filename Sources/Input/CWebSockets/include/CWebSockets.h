// Wraps a libwebsockets client connection and OpenSSL's HMAC. Each socket must be used from only one thread.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct curbside_socket curbside_socket;

typedef enum {
    curbside_socket_opened,
    /// Part of a message. `number` is 1 for its last part.
    curbside_socket_fragment,
    /// The server's close frame. `number` is its code, and the bytes are its reason.
    curbside_socket_closing,
    curbside_socket_closed,
    /// No connection was made. `number` is the HTTP status or 0, and the bytes are the library's error message.
    curbside_socket_failed,
    /// The server's certificate was refused. The bytes are OpenSSL's reason.
    curbside_socket_untrusted,
    /// The message given to `send` has been written to the connection.
    curbside_socket_sent,
} curbside_socket_event;

typedef void (*curbside_socket_listener)(void *context, curbside_socket_event, int number, const void *bytes, size_t count);

/// Starts to connect. `authority` goes into the Host header. `proxy` is `[user:password@]host:port`, or empty for a
/// direct connection. Returns null when libwebsockets cannot start.
curbside_socket *curbside_socket_open(const char *host, int port, const char *authority, const char *path, bool secure,
                                      const char *proxy, curbside_socket_listener listener, void *context);
/// Runs the connection's event loop until something happens or `microseconds` have passed. The listener is called only
/// from this function and from `open`.
void curbside_socket_serve(curbside_socket *socket, int64_t microseconds);
/// Queues one text message. Returns false if the previous message is still queued, or if there is no connection.
bool curbside_socket_send(curbside_socket *socket, const void *bytes, size_t count);
/// Requests a clean close. The closing handshake happens during later calls to `curbside_socket_serve`.
void curbside_socket_say_goodbye(curbside_socket *socket);
void curbside_socket_free(curbside_socket *socket);

bool curbside_hmac_sha256(const void *key, size_t key_count, const void *text, size_t text_count, uint8_t digest[32]);
