package weir.mqtt;

import static weir.mqtt.MqttTransport.CA_FILE;
import static weir.mqtt.MqttTransport.CERT_FILE;
import static weir.mqtt.MqttTransport.KEY_FILE;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import weir.api.io.Endpoint;
import weir.api.plugin.Parameter;
import weir.api.problem.RunException;

/** The certificates for one connection. They are read anew for each, so that renewed ones take effect. */
final class TlsCertificates {
    private static final Pattern PRIVATE_KEY = Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]+)-----END");

    private final Endpoint endpoint;
    private final SSLContext context;

    TlsCertificates(Endpoint endpoint) {
        this.endpoint = endpoint;
        try {
            context = SSLContext.getInstance("TLS");
            context.init(
                    endpoint.options().has(CERT_FILE) ? identity() : null,
                    endpoint.options().has(CA_FILE) ? trust() : null,
                    null);
        } catch (GeneralSecurityException | IOException failure) {
            throw new RunException(endpoint.name() + ": cannot set up TLS: " + failure.getMessage(), failure);
        }
    }

    /** Shakes hands, and checks that the certificate is for that host. */
    Socket secure(Socket plain, String host, int port) throws IOException {
        var socket = (SSLSocket) context.getSocketFactory().createSocket(plain, host, port, true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        socket.startHandshake();
        return socket;
    }

    private TrustManager[] trust() throws GeneralSecurityException, IOException {
        KeyStore store = emptyStore();
        for (Certificate certificate : certificates(CA_FILE)) {
            store.setCertificateEntry("authority " + store.size(), certificate);
        }
        var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return factory.getTrustManagers();
    }

    private KeyManager[] identity() throws GeneralSecurityException, IOException {
        Certificate[] chain = certificates(CERT_FILE);
        var noPassword = new char[0];
        KeyStore store = emptyStore();
        store.setKeyEntry("client", key(chain[0].getPublicKey().getAlgorithm()), noPassword, chain);
        var factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, noPassword);
        return factory.getKeyManagers();
    }

    private Certificate[] certificates(Parameter file) {
        try {
            Certificate[] all = CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(read(file)))
                    .toArray(Certificate[]::new);
            if (all.length == 0) {
                throw wrong(file, "is empty");
            }
            return all;
        } catch (CertificateException unreadable) {
            throw wrong(file, "must hold certificates in PEM form, and nothing else");
        }
    }

    private PrivateKey key(String algorithm) throws GeneralSecurityException {
        Matcher key = PRIVATE_KEY.matcher(new String(read(KEY_FILE), StandardCharsets.ISO_8859_1));
        if (!key.find()) {
            throw wrong(KEY_FILE, "holds no unencrypted PKCS #8 key; convert it with openssl pkcs8 -topk8 -nocrypt");
        }
        try {
            return KeyFactory.getInstance(algorithm)
                    .generatePrivate(
                            new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(key.group(1))));
        } catch (InvalidKeySpecException | IllegalArgumentException unfit) {
            throw wrong(KEY_FILE, "is not the " + algorithm + " key that cert_file needs");
        }
    }

    private byte[] read(Parameter file) {
        try {
            return Files.readAllBytes(path(file));
        } catch (IOException failure) {
            throw wrong(file, failure instanceof NoSuchFileException ? "does not exist" : "cannot be read: " + failure);
        }
    }

    private Path path(Parameter file) {
        return endpoint.folder().resolve(endpoint.options().text(file));
    }

    private RunException wrong(Parameter file, String complaint) {
        return new RunException(endpoint.name() + ": the " + file.name() + " " + path(file) + " " + complaint);
    }

    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }
}
