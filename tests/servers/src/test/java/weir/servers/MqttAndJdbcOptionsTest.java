package weir.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.api.problem.ScriptException;

/** Scripts that are refused before anything is opened. */
class MqttAndJdbcOptionsTest {
    @AutoClose
    private final WarningRecordingSession session = new WarningRecordingSession(Path.of("."));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            mqtt | username = 'u'                                        | the option topic is missing
            mqtt | topic = 'a/#/b'                                       | # the whole last one
            mqtt | topic = 'a, b+'                                       | + is a whole level
            mqtt | topic = ','                                           | topic must be filters
            mqtt | topic = 'a', url = 'tcp://u:hush@127.0.0.1'           | url must be tcp://host:port
            mqtt | topic = 'a', url = 'tcp://127.0.0.1:70000'            | url must be tcp://host:port
            mqtt | topic = 'a', password = 'hush'                        | password needs username
            mqtt | topic = 'a', username = 'u', password = 'hush🌊'      | such as an emoji
            mqtt | topic = 'a', ca_file = 'ca.crt'                       | needs a url that starts with ssl://
            jdbc | table = 't'                                           | the option url is missing
            jdbc | url = 'jdbc:postgresql:d'                             | either table or query
            jdbc | url = 'jdbc:postgresql:d', table = 't', query = 'q'   | either table or query
            jdbc | url = 'jdbc:postgresql://u:hush@127.0.0.1/d'          | url must be such as
            jdbc | url = 'jdbc:postgresql://127.0.0.1?password=hush'     | url must be such as
            jdbc | url = 'jdbc:postgresql:d', table = 'a..b'             | table must be name or schema.name
            jdbc | url = 'jdbc:postgresql:d', table = 't', format = 'csv' | have no format
            jdbc | url = 'jdbc:postgresql:d', table = 't', key = 'n'     | key is for sinks
            """)
    void ofAStream(String transport, String options, String message) {
        assertRefused(
                "CREATE STREAM s (n BIGINT) WITH (transport = '" + transport + "', " + options + "); SELECT * FROM s;",
                message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            mqtt | topic = 'a/+'                                         | with no + or #
            mqtt | topic = 'a/{n'                                        | with no + or #
            mqtt | topic = 'a/{m}'                                       | unknown column 'm'
            mqtt | topic = 'a', retained = true                          | retained is for streams
            jdbc | url = 'jdbc:postgresql:d'                             | the option table is missing
            jdbc | url = 'jdbc:postgresql:d', table = 't', key = 'm'     | unknown column 'm'
            jdbc | url = 'jdbc:postgresql:d', table = 't', query = 'q'   | takes no query
            """)
    void ofASink(String transport, String options, String message) {
        assertRefused(
                WarningRecordingSession.NUMBERS + "CREATE SINK out WITH (transport = '" + transport + "', " + options
                        + "); INSERT INTO out SELECT n FROM numbers;",
                message);
    }

    private void assertRefused(String script, String message) {
        assertThatThrownBy(() -> session.prepare(script))
                .isInstanceOfSatisfying(
                        ScriptException.class,
                        refusal -> assertThat(refusal.problems().get(0).message())
                                .contains(message)
                                .doesNotContain("hush"));
    }
}
