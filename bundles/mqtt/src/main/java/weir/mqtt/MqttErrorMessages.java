package weir.mqtt;

import java.io.EOFException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.eclipse.paho.client.mqttv3.MqttException;
import org.jspecify.annotations.Nullable;
import weir.api.problem.RunException;

/** Tells the failures that no retry cures from the others, and puts both into a user's words. */
final class MqttErrorMessages {
    private MqttErrorMessages() {}

    static void throwIfFinal(Throwable failure, MqttBrokerAddress broker, String name) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            String refusal = refusal(cause);
            if (refusal != null) {
                throw new RunException(name + ": " + broker + " " + refusal, failure);
            }
        }
    }

    static String reason(Throwable failure) {
        Throwable cause = failure.getCause();
        if (cause != null) {
            return reason(cause);
        }
        if (failure instanceof EOFException) {
            return "it closed the connection";
        }
        if (failure instanceof UnknownHostException) {
            return "there is no host of that name";
        }
        if (failure instanceof TimeoutException) {
            return "it does not answer";
        }
        return Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    }

    private static @Nullable String refusal(Throwable cause) {
        if (cause instanceof CertificateException) {
            return "has a certificate that is not trusted (" + reason(cause)
                    + "); ca_file must hold its authority, and url the host that it names";
        }
        if (cause instanceof SSLException
                && String.valueOf(cause.getMessage()).matches(".*fatal alert: \\w*(certificate|unknown_ca).*")) {
            return "wants a client certificate that it trusts; check cert_file and key_file";
        }
        if (!(cause instanceof MqttException refused)) {
            return null;
        }
        return switch (refused.getReasonCode()) {
            case MqttException.REASON_CODE_INVALID_PROTOCOL_VERSION -> "does not speak MQTT 3.1.1";
            case MqttException.REASON_CODE_INVALID_CLIENT_ID -> "refused the client id; give another client_id";
            case MqttException.REASON_CODE_FAILED_AUTHENTICATION, MqttException.REASON_CODE_NOT_AUTHORIZED ->
                "refused to let this client in; check username and password";
            default -> null;
        };
    }
}
