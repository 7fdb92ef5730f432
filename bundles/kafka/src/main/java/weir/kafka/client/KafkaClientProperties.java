package weir.kafka.client;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import weir.api.plugin.Options;
import weir.api.problem.ScriptException;

/** Checks the {@code kafka.*} options against the client's own definitions. An error never quotes a value. */
final class KafkaClientProperties {
    private static final String PREFIX = "kafka.";

    private final KafkaClientRole role;
    private final Map<String, ConfigDef.ConfigKey> known;

    KafkaClientProperties(KafkaClientRole role) {
        this.role = role;
        known = role.definition().configKeys();
    }

    /** The values by the client's names for them. */
    Map<String, String> in(Options options, KafkaSecrets secrets) {
        var properties = new TreeMap<String, String>();
        for (Options.Entry entry : options.entries()) {
            String option = entry.key().toLowerCase(Locale.ROOT);
            if (option.startsWith(PREFIX)) {
                ConfigDef.ConfigKey key = definitionOf(option.substring(PREFIX.length()), entry);
                checkValue(key, entry);
                if (!secrets.learn(key, entry.value())) {
                    throw wrong(
                            entry,
                            "one login module, its flag and its options, such as"
                                    + " org.apache.kafka.common.security.plain.PlainLoginModule required"
                                    + " username=\"...\" password=\"...\";");
                }
                properties.put(key.name, entry.value().strip());
            }
        }
        return properties;
    }

    private ConfigDef.ConfigKey definitionOf(String name, Options.Entry entry) {
        ConfigDef.ConfigKey key = known.get(name);
        if (key == null) {
            throw ScriptException.unknown(
                    KafkaTopicAddress.unquoted(entry.keyPlace()),
                    role == KafkaClientRole.READER ? "consumer property" : "producer property",
                    name,
                    known.keySet());
        }
        Optional<String> objection = objectionTo(name, entry.value());
        if (objection.isPresent()) {
            throw new ScriptException(
                    KafkaTopicAddress.unquoted(entry.keyPlace()), PREFIX + name + " cannot be set: " + objection.get());
        }
        return key;
    }

    private Optional<String> objectionTo(String name, String value) {
        if (name.equals("bootstrap.servers")) {
            return Optional.of("the option servers names the brokers");
        }
        if (name.endsWith("serializer")) {
            return Optional.of("the option format says how messages are spelt");
        }
        if (name.startsWith("group.")) {
            return Optional.of("a stream reads every partition and keeps its own offsets, so it joins no group");
        }
        if (name.equals("partitioner.ignore.keys")) {
            return Optional.of("the messages of one key must stay in order");
        }
        return Optional.ofNullable(role.fixed().get(name))
                .filter(fixed -> !fixed.equalsIgnoreCase(value))
                .map(fixed -> "it is always " + fixed + (name.endsWith("reset") ? "; see the option start" : ""));
    }

    private static void checkValue(ConfigDef.ConfigKey key, Options.Entry entry) {
        Object value;
        try {
            value = ConfigDef.parseType(key.name, entry.value(), key.type);
        } catch (ConfigException wrongType) {
            throw wrong(
                    entry,
                    switch (key.type) {
                        case BOOLEAN -> "true or false";
                        case SHORT, INT, LONG -> "a whole number";
                        case DOUBLE -> "a number";
                        case CLASS -> "a class of Kafka's own client";
                        case STRING, LIST, PASSWORD -> "a text";
                    });
        }
        if (key.validator != null) {
            try {
                key.validator.ensureValid(key.name, value);
            } catch (ConfigException outOfRange) {
                throw wrong(entry, "within " + key.validator);
            }
        }
    }

    private static ScriptException wrong(Options.Entry entry, String mustBe) {
        return new ScriptException(KafkaTopicAddress.unquoted(entry.valuePlace()), entry.key() + " must be " + mustBe);
    }
}
