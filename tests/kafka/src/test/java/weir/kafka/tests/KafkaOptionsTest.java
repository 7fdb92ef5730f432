package weir.kafka.tests;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.api.problem.ScriptException;
import weir.api.syntax.Script;
import weir.kit.Workbench;

/** These scripts are only checked, so nothing is connected to. */
class KafkaOptionsTest {
    private static final Workbench WORKBENCH = Workbench.ofClassPath();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            STREAM s (n BIGINT) | kafka.max.pol.records = 5 | 2:1 | did you mean 'max.poll.records'
            STREAM s (n BIGINT) | kafka.max.poll.records = 'barley' | 2:26 | kafka.max.poll.records must be a whole number
            STREAM s (n BIGINT) | kafka.max.poll.records = 0 | 2:26 | must be within [1,...]
            STREAM s (n BIGINT) | kafka.security.protocol = 'barley' | 2:27 | SASL_SSL
            STREAM s (n BIGINT) | kafka.sasl.jaas.config = 'Module required password=open barley;' | 2:26 | one login module
            STREAM s (n BIGINT) | kafka.group.id = 'g' | 2:1 | keeps its own offsets
            STREAM s (n BIGINT) | kafka.isolation.level = 'read_uncommitted' | 2:1 | always read_committed
            STREAM s (n BIGINT) | kafka.auto.offset.reset = 'latest' | 2:1 | see the option start
            STREAM s (n BIGINT) | key = 'n' | 2:7 | key STRING METADATA
            SINK s | kafka.acks = 1 | 2:1 | always all
            SINK s | kafka.max.poll.records = 5 | 2:1 | unknown producer property
            SINK s | kafka.value.serializer = 'x' | 2:1 | the option format
            SINK s | start = 'latest' | 2:9 | start is for streams
            """)
    void aBadPropertyIsRefusedInItsPlaceAndNoSecretIsShown(String what, String option, String place, String cure) {
        assertRefused(what, "servers = '127.0.0.1:9092', topic = 't',\n" + option, place, cure);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            servers = 'ada:barley@127.0.0.1:9092', topic = 't' | 2:11 | host:port
            servers = '127.0.0.1', topic = 't' | 2:11 | host:port
            servers = '127.0.0.1:9092', topic = 'a, b' | 2:37 | one name
            topic = 't' | 1: | servers is missing
            """)
    void aBadAddressIsRefused(String options, String place, String cure) {
        assertRefused("STREAM s (n BIGINT)", "\n" + options, place, cure);
    }

    private static void assertRefused(String what, String options, String place, String cure) {
        String text =
                "CREATE " + what + " WITH (transport = 'kafka', " + options + ", kafka.ssl.key.password = 'barley')";
        assertThatThrownBy(() -> WORKBENCH.explain(new Script("test.cql", text, Path.of("")), Map.of()))
                .isInstanceOf(ScriptException.class)
                .hasMessageContainingAll("test.cql:" + place, cure)
                .hasMessageNotContaining("barley");
    }
}
