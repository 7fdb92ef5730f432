package weir.kafka.client;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.security.auth.login.LoginException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.BootstrapResolutionException;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import weir.api.io.RefusedRowException;
import weir.api.problem.RunException;

/** Puts the client's failures in a user's words. What it gives has no cause, since a cause may quote a secret. */
public final class KafkaErrorMessages {
    private static final int DEEPEST_CAUSE = 10;

    private final String name;
    private final KafkaTopicAddress address;
    private final KafkaSecrets secrets;

    KafkaErrorMessages(String name, KafkaTopicAddress address, KafkaSecrets secrets) {
        this.name = name;
        this.address = address;
        this.secrets = secrets;
    }

    /**
     * The exception to throw for a failure that may pass.
     *
     * @throws RunException for one that will not
     * @throws InterruptedException if the client was interrupted
     */
    public IOException explain(Exception failure) throws InterruptedException {
        if (has(failure, InterruptException.class)) {
            var unused = Thread.interrupted();
            throw new InterruptedException("stopped while waiting for " + address);
        }
        if (has(failure, AuthenticationException.class)) {
            throw fatal("cannot log in to " + address.servers() + ": " + detail(failure)
                    + "; check the options kafka.sasl.* and kafka.ssl.*");
        }
        if (has(failure, RecordTooLargeException.class) || has(failure, RecordBatchTooLargeException.class)) {
            throw new RefusedRowException(name + ": a row is too large for " + address + ": " + detail(failure)
                    + "; raise kafka.max.request.size and the topic's max.message.bytes");
        }
        if (has(failure, GroupAuthorizationException.class)) {
            throw fatal("may not record its commits in " + address.servers() + ": " + detail(failure)
                    + "; allow it to read its topic, and the groups that start as its kafka.transactional.id");
        }
        if (has(failure, InvalidConfigurationException.class) || has(failure, InvalidTimestampException.class)) {
            throw fatal(address + " cannot be used: " + detail(failure));
        }
        if (isMissingTopic(failure)) {
            return new IOException("there is no topic " + address.topic() + " at " + address.servers());
        }
        if (has(failure, TimeoutException.class) || has(failure, java.util.concurrent.TimeoutException.class)) {
            return new IOException("no answer about " + address);
        }
        return new IOException(address + ": " + detail(failure));
    }

    /** The same for a client that could not be made. Only a name or a login service may be missing for a while. */
    IOException explainUnmade(Exception failure) throws InterruptedException {
        if (has(failure, BootstrapResolutionException.class) || detail(failure).contains("No resolvable bootstrap")) {
            return new IOException("no host of " + address.servers() + " is known");
        }
        if (has(failure, LoginException.class) || has(failure, InterruptException.class)) {
            return explain(failure);
        }
        throw fatal("the options kafka.* do not work: " + detail(failure));
    }

    public static boolean isMissingTopic(Exception failure) {
        return has(failure, UnknownTopicOrPartitionException.class);
    }

    public RunException fatal(String message) {
        return new RunException(name + ": " + message);
    }

    /** The two innermost messages: the outer ones only say that something failed. */
    private String detail(Exception failure) {
        List<String> messages = causes(failure)
                .filter(each ->
                        each.getCause() == null || !each.getCause().toString().equals(each.getMessage()))
                .map(each ->
                        each instanceof IOException || each.getMessage() == null ? each.toString() : each.getMessage())
                .map(message -> secrets.hideIn(message).replaceFirst("\\.$", ""))
                .distinct()
                .toList();
        return messages.stream().skip(Math.max(0, messages.size() - 2)).collect(Collectors.joining(": "));
    }

    private static boolean has(Exception failure, Class<? extends Exception> kind) {
        return causes(failure).anyMatch(kind::isInstance);
    }

    private static Stream<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(DEEPEST_CAUSE);
    }
}
