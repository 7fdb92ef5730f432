package weir.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The server's own OpenAPI description, to hold its answers against. */
final class OpenApiDescription {
    record DescribedRoute(String method, String path, JsonNode operation) {
        String to(String name) {
            return path.replace("{name}", name);
        }
    }

    private final JsonNode root;

    OpenApiDescription(ServerUnderTest server) throws IOException {
        root = new YAMLMapper()
                .readTree(server.ask("GET", "/api/openapi.yaml", "").body());
    }

    List<DescribedRoute> routes() {
        return root.get("paths").properties().stream()
                .flatMap(path -> path.getValue().properties().stream()
                        .filter(entry -> !entry.getKey().equals("parameters"))
                        .map(entry -> new DescribedRoute(
                                entry.getKey().toUpperCase(Locale.ROOT), path.getKey(), entry.getValue())))
                .toList();
    }

    /** An object must have just the properties that are described. */
    void check(JsonNode value, JsonNode given, String place) {
        JsonNode schema = given.has("$ref") ? root.at(given.get("$ref").asText().substring(1)) : given;
        if (schema.has("enum")) {
            assertThat(schema.get("enum")).as(place).contains(value);
        }
        if (schema.has("type")) {
            String type = value.isIntegralNumber()
                    ? "integer"
                    : value.getNodeType().name().toLowerCase(Locale.ROOT);
            assertThat(schema.get("type").toString().replace("number", "number integer"))
                    .as(place)
                    .contains(type);
        }
        if (value.isArray()) {
            value.forEach(element -> check(element, schema.get("items"), place + "[]"));
        } else if (value.isObject() && schema.has("properties")) {
            assertThat(value.fieldNames())
                    .toIterable()
                    .as(place)
                    .containsExactlyInAnyOrderElementsOf(schema.get("properties").properties().stream()
                            .map(Map.Entry::getKey)
                            .toList());
            value.properties()
                    .forEach(field -> check(
                            field.getValue(),
                            schema.get("properties").get(field.getKey()),
                            place + "." + field.getKey()));
        }
    }
}
