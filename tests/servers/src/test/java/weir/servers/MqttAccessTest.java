package weir.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import weir.api.problem.RunException;

class MqttAccessTest extends MqttBrokerTestBase {
    @Test
    void theRightPasswordGetsInAndAWrongOneFailsUnquoted() throws Exception {
        InstalledServerExecutables.run(
                folder,
                List.of(
                        InstalledServerExecutables.find("mosquitto_passwd", List.of())
                                .toString(),
                        "-c",
                        "-b",
                        "users",
                        "ann",
                        "hush-right"));
        broker.start("allow_anonymous false", "password_file users");
        String options = broker.options() + ", username = 'ann', password = ";
        roundTrip(options + "'hush-right'");
        for (String script : List.of(reading(options + "'hush-wrong'"), writing(options + "'hush-wrong'"))) {
            assertThatThrownBy(() -> session.run(script))
                    .isInstanceOf(RunException.class)
                    .hasMessageContaining("refused to let this client in; check username and password")
                    .hasMessageNotContaining("hush");
            assertThat(session.prepare(script).explain()).doesNotContain("hush");
        }
    }

    @Test
    void aRefusedSubscriptionFailsTheQuery() throws Exception {
        Path plugin;
        try (Stream<Path> found = Files.find(
                Path.of("/usr/lib"), 2, (file, attributes) -> file.endsWith("mosquitto_dynamic_security.so"))) {
            plugin = found.findFirst()
                    .orElseGet(() -> InstalledServerExecutables.absent("Mosquitto's dynamic security plug-in"));
        }
        Files.writeString(folder.resolve("rights.json"), """
                {"defaultACLAccess": {"subscribe": false}, "anonymousGroup": "all", "clients": [], "roles": [], "groups": [{"groupname": "all"}]}
                """);
        broker.start("plugin " + plugin, "plugin_opt_config_file rights.json");
        assertThatThrownBy(() -> session.run(reading(broker.options())))
                .isInstanceOf(RunException.class)
                .hasMessageContaining("refused the subscription to 'n'");
    }

    @Test
    void tlsChecksBothSides() throws Exception {
        InstalledServerExecutables.certify(folder, "broker", "IP:127.0.0.1");
        InstalledServerExecutables.certify(folder, "client", "DNS:client.invalid");
        broker.start("certfile broker.crt", "keyfile broker.key", "cafile client.crt", "require_certificate true");
        String secure = broker.options().replace("tcp:", "ssl:");
        String trusting = secure + ", ca_file = 'broker.crt'";
        roundTrip(trusting + ", cert_file = 'client.crt', key_file = 'client.key'");
        assertFails(secure, "has a certificate that is not trusted");
        assertFails(secure + ", ca_file = 'client.crt'", "has a certificate that is not trusted");
        assertFails(trusting, "wants a client certificate");
        assertFails(secure + ", ca_file = 'absent.crt'", "absent.crt does not exist");
        assertFails(secure + ", ca_file = 'broker.key'", "must hold certificates in PEM form");
        assertFails(trusting + ", cert_file = 'client.crt', key_file = 'client.crt'", "openssl pkcs8");
    }

    @Test
    void aTrustedCertificateForAnotherHostIsRefused() throws Exception {
        InstalledServerExecutables.certify(folder, "broker", "DNS:elsewhere.invalid");
        broker.start("certfile broker.crt", "keyfile broker.key", "cafile broker.crt");
        assertFails(broker.options().replace("tcp:", "ssl:") + ", ca_file = 'broker.crt'", "127.0.0.1 found");
    }

    private void roundTrip(String options) throws Exception {
        try (var source = new RecordedMqttSource(folder, options + ", topic = 'n'")) {
            session.run(writing(options));
            assertThat(source.until(7)).hasSize(2);
        }
    }

    private void assertFails(String options, String message) {
        assertThatThrownBy(() -> session.run(reading(options)))
                .isInstanceOf(RunException.class)
                .hasMessageContaining(message);
    }

    private static String reading(String options) {
        return "CREATE STREAM s (n BIGINT) WITH (" + options + ", topic = 'n'); SELECT * FROM s;";
    }

    private String writing(String options) throws IOException {
        Files.writeString(folder.resolve("seven.csv"), "n\n7\n");
        return "CREATE TABLE t (n BIGINT) WITH (path = 'seven.csv'); CREATE SINK out WITH (" + options
                + ", topic = 'n'); INSERT INTO out SELECT * FROM t;";
    }
}
