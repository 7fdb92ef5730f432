package weir.kafka.crash;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.jose4j.jwk.JsonWebKeySet;
import org.jose4j.jwk.RsaJsonWebKey;
import org.jose4j.jwk.RsaJwkGenerator;
import org.jose4j.jws.JsonWebSignature;
import org.jose4j.jwt.JwtClaims;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import weir.kafka.tests.EmbeddedKafka;
import weir.kafka.tests.TopicClient;

/** Only in the distribution does the client have no more classes than its bundle holds. It runs on the newest Java that is installed. */
@Timeout(300)
class KafkaLoginIT {
    private static final String SECURITY = "org.apache.kafka.common.security.";
    private static final String ALLOWED_URLS = "org.apache.kafka.sasl.oauthbearer.allowed.urls";
    private static final String USER = " required username=\"ada\" password=\"" + EmbeddedKafka.PASSWORD + "\";";

    @TempDir
    Path folder;

    @Test
    void everyMechanismAndCodecWorksAndJavaWarnsOfNothing() throws Exception {
        RsaJsonWebKey key = RsaJwkGenerator.generateJwk(2048);
        key.setKeyId("key");
        HttpServer issuer = issuerOf(key);
        String tokenUrl = "http://127.0.0.1:" + issuer.getAddress().getPort() + "/token";
        try (EmbeddedKafka broker = brokerThatTrusts(key);
                var topic = new TopicClient(broker.servers(), "all")) {
            topic.create(1);
            addScramUser(broker);
            var script = new StringBuilder("CREATE TABLE one (n BIGINT) WITH (path = 'one.csv');\n");
            Map.of(
                            "gzip", login("PLAIN", "plain.PlainLoginModule" + USER),
                            "snappy", login("SCRAM-SHA-256", "scram.ScramLoginModule" + USER),
                            "lz4", login("SCRAM-SHA-512", "scram.ScramLoginModule" + USER),
                            "zstd",
                                    login("OAUTHBEARER", "oauthbearer.OAuthBearerLoginModule required;")
                                            + """
                                            , kafka.sasl.login.callback.handler.class = '%soauthbearer.OAuthBearerLoginCallbackHandler',
                                            kafka.sasl.oauthbearer.client.credentials.client.id = 'ada',
                                            kafka.sasl.oauthbearer.client.credentials.client.secret = 'hush',
                                            kafka.sasl.oauthbearer.token.endpoint.url = '%s'""".formatted(SECURITY, tokenUrl))
                    .forEach((codec, login) ->
                            script.append("""
                            CREATE SINK to_# WITH (LOGIN, kafka.compression.type = '#');
                            INSERT INTO to_# SELECT '#' AS codec FROM one;
                            CREATE STREAM from_# (codec STRING) WITH (LOGIN);
                            CREATE SINK file_# WITH (path = 'data/#.csv');
                            INSERT INTO file_# SELECT codec FROM from_#;
                            """.replace("#", codec).replace("LOGIN", login)));
            Files.writeString(folder.resolve("one.csv"), "n\n1\n");
            var environment = new HashMap<>(
                    Map.of("SERVERS", broker.guardedServers(), "JAVA_OPTS", "-D" + ALLOWED_URLS + "=" + tokenUrl));
            newestJava().ifPresent(home -> environment.put("JAVA_HOME", home.toString()));
            Path file = Files.writeString(folder.resolve("all.cql"), script);
            try (var weir = new KillableWeirProcess(folder.resolve("data"), environment, "run", file.toString())) {
                weir.start();
                List<String> codecs = List.of("gzip", "snappy", "lz4", "zstd");
                for (String reader : codecs) {
                    weir.await(reader + " had read all", () -> weir.rows(reader).size() >= codecs.size());
                    assertThat(weir.rows(reader)).containsExactlyInAnyOrderElementsOf(codecs);
                }
                assertThat(weir.log()).doesNotContain("WARNING");
            }
        } finally {
            issuer.stop(0);
        }
    }

    private static String login(String mechanism, String module) {
        return "transport = 'kafka', servers = '${SERVERS}', topic = 'all', kafka.security.protocol = 'SASL_PLAINTEXT',"
                + " kafka.sasl.mechanism = '" + mechanism + "', kafka.sasl.jaas.config = '" + SECURITY + module + "'";
    }

    private EmbeddedKafka brokerThatTrusts(RsaJsonWebKey key) throws Exception {
        String keys = Files.writeString(folder.resolve("keys.json"), new JsonWebKeySet(key).toJson())
                .toUri()
                .toString();
        System.setProperty(ALLOWED_URLS, keys);
        String listener = "listener.name.guarded.";
        return new EmbeddedKafka(Map.of(
                "sasl.enabled.mechanisms",
                "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512,OAUTHBEARER",
                "sasl.oauthbearer.jwks.endpoint.url",
                keys,
                "sasl.oauthbearer.expected.audience",
                "kafka",
                "sasl.oauthbearer.expected.issuer",
                "test",
                listener + "scram-sha-256.sasl.jaas.config",
                SECURITY + "scram.ScramLoginModule required;",
                listener + "scram-sha-512.sasl.jaas.config",
                SECURITY + "scram.ScramLoginModule required;",
                listener + "oauthbearer.sasl.jaas.config",
                SECURITY + "oauthbearer.OAuthBearerLoginModule required;",
                listener + "oauthbearer.sasl.server.callback.handler.class",
                SECURITY + "oauthbearer.OAuthBearerValidatorCallbackHandler"));
    }

    private static void addScramUser(EmbeddedKafka broker) throws Exception {
        try (var admin = Admin.create(Map.of("bootstrap.servers", broker.servers()))) {
            for (ScramMechanism mechanism : List.of(ScramMechanism.SCRAM_SHA_256, ScramMechanism.SCRAM_SHA_512)) {
                admin.alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(
                                "ada", new ScramCredentialInfo(mechanism, 4096), EmbeddedKafka.PASSWORD)))
                        .all()
                        .get();
            }
        }
    }

    private static HttpServer issuerOf(RsaJsonWebKey key) throws Exception {
        var claims = new JwtClaims();
        claims.setSubject("ada");
        claims.setIssuer("test");
        claims.setAudience("kafka");
        claims.setIssuedAtToNow();
        claims.setExpirationTimeMinutesInTheFuture(60);
        var token = new JsonWebSignature();
        token.setPayload(claims.toJson());
        token.setKey(key.getPrivateKey());
        token.setKeyIdHeaderValue(key.getKeyId());
        token.setAlgorithmHeaderValue("RS256");
        byte[] answer = ("{\"access_token\": \"" + token.getCompactSerialization() + "\"}").getBytes(UTF_8);
        HttpServer issuer = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        issuer.createContext("/token", exchange -> {
            exchange.sendResponseHeaders(200, answer.length);
            exchange.getResponseBody().write(answer);
            exchange.close();
        });
        issuer.start();
        return issuer;
    }

    /** Among the neighbours of this Java, by the first number in their names. */
    private static Optional<Path> newestJava() throws IOException {
        try (Stream<Path> homes =
                Files.list(Path.of(System.getProperty("java.home")).getParent())) {
            return homes.filter(home -> Files.isExecutable(home.resolve("bin/java")))
                    .filter(home -> versionOf(home) > Runtime.version().feature())
                    .max(Comparator.comparingLong(KafkaLoginIT::versionOf));
        }
    }

    private static long versionOf(Path home) {
        return Long.parseLong(0 + home.getFileName().toString().replaceFirst("\\D*(\\d*).*", "$1"));
    }
}
