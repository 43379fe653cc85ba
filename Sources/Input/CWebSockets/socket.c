#include "CWebSockets.h"

#include <libwebsockets.h>
#include <openssl/hmac.h>
#include <openssl/x509_vfy.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct curbside_socket {
    struct lws_context *context;
    struct lws *connection;
    lws_sorted_usec_list_t alarm;
    curbside_socket_listener listener;
    void *listener_context;
    /// A buffer for the message that is waiting to be sent. Its first LWS_PRE bytes are reserved for the frame header.
    unsigned char *outgoing;
    size_t outgoing_count;
    bool is_open, is_leaving;
};

/// Guards the library's global variables, which are changed when a context is created or destroyed.
static pthread_mutex_t library_lock = PTHREAD_MUTEX_INITIALIZER;

static void tell(curbside_socket *socket, curbside_socket_event event, int number, const void *bytes, size_t count) {
    if (socket->listener) socket->listener(socket->listener_context, event, number, bytes, count);
}

static int write_outgoing(curbside_socket *socket, struct lws *connection) {
    if (socket->outgoing) {
        int written = lws_write(connection, socket->outgoing + LWS_PRE, socket->outgoing_count, LWS_WRITE_TEXT);
        free(socket->outgoing);
        socket->outgoing = NULL;
        if (written < 0) return -1;
        tell(socket, curbside_socket_sent, 0, NULL, 0);
    }
    if (!socket->is_leaving) return 0;
    lws_close_reason(connection, LWS_CLOSE_STATUS_NORMAL, NULL, 0);
    return -1;
}

static int handle(struct lws *connection, enum lws_callback_reasons reason, void *user, void *in, size_t count) {
    curbside_socket *socket = connection ? lws_context_user(lws_get_context(connection)) : NULL;
    if (!socket) return 0;
    const unsigned char *bytes = in;
    switch (reason) {
    case LWS_CALLBACK_OPENSSL_PERFORM_SERVER_CERT_VERIFICATION:
        // Here `count` is nonzero if OpenSSL accepted the certificate. Returning anything but 0 rejects it.
        if (count) return 0;
        const char *why = X509_verify_cert_error_string(X509_STORE_CTX_get_error(user));
        tell(socket, curbside_socket_untrusted, 0, why, strlen(why));
        return 1;
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR:
        socket->connection = NULL;
        tell(socket, curbside_socket_failed, (int)lws_http_client_http_response(connection), in, in ? strlen(in) : 0);
        return 0;
    case LWS_CALLBACK_CLIENT_ESTABLISHED:
        socket->connection = connection;
        socket->is_open = true;
        tell(socket, curbside_socket_opened, 0, NULL, 0);
        return 0;
    case LWS_CALLBACK_CLIENT_RECEIVE:
        tell(socket, curbside_socket_fragment,
             lws_is_final_fragment(connection) && !lws_remaining_packet_payload(connection), in, count);
        return 0;
    case LWS_CALLBACK_CLIENT_WRITEABLE:
        return write_outgoing(socket, connection);
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE:
        if (count >= 2) tell(socket, curbside_socket_closing, bytes[0] << 8 | bytes[1], bytes + 2, count - 2);
        return 0;
    case LWS_CALLBACK_CLIENT_CLOSED:
    case LWS_CALLBACK_CLOSED_CLIENT_HTTP:
        socket->connection = NULL;
        socket->is_open = false;
        tell(socket, curbside_socket_closed, 0, NULL, 0);
        return 0;
    default:
        return 0;
    }
}

static const struct lws_protocols protocols[] = {{.name = "curbside", .callback = handle, .rx_buffer_size = 4096}, {0}};

curbside_socket *curbside_socket_open(const char *host, int port, const char *authority, const char *path, bool secure,
                                      const char *proxy, curbside_socket_listener listener, void *context) {
    curbside_socket *socket = calloc(1, sizeof *socket);
    if (!socket) return NULL;
    socket->listener = listener;
    socket->listener_context = context;
    struct lws_context_creation_info creation = {
        .port = CONTEXT_PORT_NO_LISTEN,
        .protocols = protocols,
        // The library reads a proxy from the environment only when this field is null.
        .http_proxy_address = proxy,
        .options = secure ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT : 0,
        .gid = -1,
        .uid = -1,
        .fd_limit_per_thread = 8,
        .user = socket,
    };
    pthread_mutex_lock(&library_lock);
    lws_set_log_level(0, NULL);
    socket->context = lws_create_context(&creation);
    pthread_mutex_unlock(&library_lock);
    if (!socket->context) {
        free(socket);
        return NULL;
    }
    struct lws_client_connect_info request = {
        .context = socket->context,
        .address = host,
        .port = port,
        .ssl_connection = (secure ? LCCSCF_USE_SSL : 0) | LCCSCF_HTTP_NO_FOLLOW_REDIRECT,
        .path = path,
        .host = authority,
        .local_protocol_name = protocols[0].name,
        .alpn = "http/1.1",
    };
    if (!lws_client_connect_via_info(&request)) tell(socket, curbside_socket_failed, 0, NULL, 0);
    return socket;
}

/// Interrupts libwebsockets' wait for network events. An empty timer callback would not be enough, because the library
/// runs the timers that are due and then starts waiting.
static void wake(lws_sorted_usec_list_t *alarm) {
    lws_cancel_service((lws_container_of(alarm, curbside_socket, alarm))->context);
}

void curbside_socket_serve(curbside_socket *socket, int64_t microseconds) {
    lws_sul_schedule(socket->context, 0, &socket->alarm, wake, microseconds > 0 ? microseconds : 1);
    lws_service(socket->context, 0);
    lws_sul_cancel(&socket->alarm);
}

bool curbside_socket_send(curbside_socket *socket, const void *bytes, size_t count) {
    if (!socket->is_open || !socket->connection || socket->outgoing) return false;
    socket->outgoing = malloc(LWS_PRE + count);
    if (!socket->outgoing) return false;
    memcpy(socket->outgoing + LWS_PRE, bytes, count);
    socket->outgoing_count = count;
    lws_callback_on_writable(socket->connection);
    return true;
}

void curbside_socket_say_goodbye(curbside_socket *socket) {
    socket->is_leaving = true;
    if (socket->is_open && socket->connection) lws_callback_on_writable(socket->connection);
}

void curbside_socket_free(curbside_socket *socket) {
    socket->listener = NULL;
    pthread_mutex_lock(&library_lock);
    lws_context_destroy(socket->context);
    pthread_mutex_unlock(&library_lock);
    free(socket->outgoing);
    free(socket);
}

bool curbside_hmac_sha256(const void *key, size_t key_count, const void *text, size_t text_count, uint8_t digest[32]) {
    return HMAC(EVP_sha256(), key, (int)key_count, text, text_count, digest, NULL) != NULL;
}
