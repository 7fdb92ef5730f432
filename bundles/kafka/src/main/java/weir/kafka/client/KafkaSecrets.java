package weir.kafka.client;

import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;

/** The texts among a client's properties that no message may repeat. */
final class KafkaSecrets {
    /** Longest first, or hiding one that lies within another would leave the rest of that. */
    private final Set<String> texts =
            new TreeSet<>(Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    /** @return false for a JAAS configuration that cannot be parsed. The client's own complaint would quote its words */
    boolean learn(ConfigDef.ConfigKey key, String value) {
        if (key.type == ConfigDef.Type.PASSWORD || key.name.endsWith(".url")) {
            add(value);
        }
        if (key.name.equals(SaslConfigs.SASL_JAAS_CONFIG)) {
            try {
                JaasContext.loadClientContext(Map.of(key.name, new Password(value))).configurationEntries().stream()
                        .flatMap(module -> module.getOptions().values().stream())
                        .forEach(option -> add(String.valueOf(option)));
            } catch (IllegalArgumentException | KafkaException malformed) {
                return false;
            }
        }
        return true;
    }

    String hideIn(String message) {
        String hidden = message;
        for (String text : texts) {
            hidden = hidden.replace(text, "***");
        }
        return hidden;
    }

    private void add(String text) {
        if (!text.isBlank()) {
            texts.add(text.strip());
        }
    }
}
