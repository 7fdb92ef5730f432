package weir.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ListenAddressIT {
    @TempDir
    Path folder;

    @Test
    void withAKeystoreItSpeaksTlsAloneAndKeepsItsToken() throws Exception {
        Path keystore = folder.resolve("keys.p12");
        InstalledPrograms.succeed(InstalledPrograms.command(
                folder,
                Path.of(System.getProperty("java.home"), "bin", "keytool"),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=weir",
                "-ext",
                "san=ip:127.0.0.1",
                "-keystore",
                keystore,
                "-storepass",
                "keystore-secret"));
        var trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(KeyStore.getInstance(keystore.toFile(), "keystore-secret".toCharArray()));
        var tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        String token = "a-token-of-my-own-choice";
        Files.writeString(Files.createDirectories(folder.resolve("data/run")).resolve("token"), token);

        try (var server = new ServerUnderTest(folder, "--keystore", "keys.p12")) {
            server.client = HttpClient.newBuilder().sslContext(tls).build();
            assertThat(server.address).hasScheme("https").hasHost("127.0.0.1");
            assertThat(server.token).isEqualTo(token);
            assertThat(server.get("/api/overview").get("zone").asText()).isEqualTo("UTC");
            assertThat(server.log()).doesNotContain("keystore-secret", token);
        }
        InstalledPrograms.ProgramResult wrong = InstalledPrograms.run(InstalledPrograms.command(
                folder, InstalledPrograms.WEIR, "serve", "--data", "data", "--web", 0, "--keystore", "keys.p12"));
        assertThat(wrong.status()).isEqualTo(2);
        assertThat(wrong.output()).contains("WEIR_KEYSTORE_PASSWORD");
    }

    @Test
    void aPortThatIsTakenStopsTheStart() throws Exception {
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            InstalledPrograms.ProgramResult refused = InstalledPrograms.run(InstalledPrograms.command(
                    folder, InstalledPrograms.WEIR, "serve", "--data", "data", "--web", taken.getLocalPort()));
            assertThat(refused.status()).isEqualTo(1);
            assertThat(refused.output()).contains("cannot listen on 127.0.0.1:" + taken.getLocalPort(), "--web");
        }
    }
}
