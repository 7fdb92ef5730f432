package weir.scripts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.jena.rdf.model.Model;
import org.apache.jena.rdf.model.Property;
import org.apache.jena.riot.Lang;
import org.apache.jena.riot.RDFParser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;
import weir.api.syntax.Script;
import weir.kit.Outcome;

/** What an ontology may not do, and how its mistakes are told. */
class OntologyValidationTest {
    private static final String PREFIXES =
            "@prefix dq: <urn:weir:dq#> . @prefix : <urn:example#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .\n";
    private static final String RANGE = ":ok a dq:Range ; dq:column \"v\" ; dq:max 5 .\n";

    @TempDir
    Path outside;

    private Path folder;

    @BeforeEach
    void writeRows() {
        folder = outside.resolve("tree");
        StockWorkbench.write(folder.resolve("s.csv"), "v,n,name,flag\n1.5,7,a,true\n9,0,b,false\n");
    }

    private Script script(String file, String ontology, String select) {
        StockWorkbench.write(folder.resolve(file), ontology);
        return StockWorkbench.script("""
                CREATE STREAM s (v DOUBLE, n BIGINT, name STRING, flag BOOLEAN) WITH (path = 's.csv');
                CREATE QUALITY ON s WITH (ontology = '%s');
                %s""".formatted(file, select), folder);
    }

    private Outcome run(String file, String ontology) {
        return StockWorkbench.STOCK.run(script(file, ontology, "SELECT QUALITY(ok) FROM s"), Map.of());
    }

    private Outcome run(String turtle) {
        return run("s.ttl", PREFIXES + turtle);
    }

    private static String rules(String text) {
        return ":ok a dq:Rules ; dq:default 1 ; dq:rules \"\"\"\n" + text + "\n\"\"\" .\n";
    }

    private static String rdfXml(String doctype, String column) {
        return """
                <?xml version="1.0"?>%s
                <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:dq="urn:weir:dq#">
                  <dq:Range rdf:about="urn:example#ok">
                    <dq:column>%s</dq:column>
                    <dq:max rdf:datatype="http://www.w3.org/2001/XMLSchema#integer">5</dq:max>
                  </dq:Range>
                </rdf:RDF>
                """.formatted(doctype, column);
    }

    private static String jsonLd(String context) {
        return "{\"@context\": %s, \"@id\": \"urn:example#ok\", \"@type\": \"dq:Range\", \"dq:column\": \"v\", \"dq:max\": 5.5}"
                .formatted(context);
    }

    @Test
    void everySyntaxLoads() {
        List<List<Object>> judged = List.of(List.of(1.0), List.of(0.0));
        assertThat(run("s.ttl", "\uFEFF" + (PREFIXES + RANGE).replace("\n", "\r\n"))
                        .rows())
                .isEqualTo(judged);
        assertThat(run("s.rdf", rdfXml("", "v")).rows()).isEqualTo(judged);
        assertThat(run("s.jsonld", jsonLd("{\"dq\": \"urn:weir:dq#\"}")).rows()).isEqualTo(judged);
    }

    @Test
    void aMetricHasWhatItsClassesAndTheirRestrictionsState() {
        StockWorkbench.write(folder.resolve("more/classes.ttl"), PREFIXES + """
                @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
                :Sensor rdfs:subClassOf dq:Range, [ owl:onProperty dq:min ; owl:hasValue 2 ] ; dq:max 5 .
                :Wide rdfs:subClassOf :Sensor ; dq:max 10 .
                """);

        assertThat(run("<> owl:imports <more/classes.ttl>, <urn:weir:traffic> . :ok a :Wide ; dq:column \"v\" .")
                        .rows())
                .containsExactly(List.of(0.0), List.of(1.0));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            :ok a dq:Rnage ; dq:column "v" .                                  | s.ttl:2:10 | did you mean 'Range'?
            :ok a dq:Range ; dq:colum "v" .                                   | s.ttl:2:21 | did you mean 'column'?
            :ok a dq:Range ; dq:max 5 .                                       | s.ttl:2:2  | needs dq:column
            :ok a dq:Range ; dq:column "nme" ; dq:max 5 .                     | s.ttl:2:29 | did you mean 'name'?
            :ok a dq:Range ; dq:column "v" ; dq:max "five" .                  | s.ttl:2:42 | without quotes
            :ok a dq:Range ; dq:column "v" ; dq:max 5 ; dq:rows 3 .           | s.ttl:2:48 | takes no dq:rows
            :ok a dq:Range ; dq:column "v" ; dq:max 5 ; dq:combine dq:Range . | s.ttl:2:   | dq:Mean, dq:Min
            :ok dq:column "v" ; dq:max 5 .                                    | s.ttl:2:2  | no kind of metric
            :ok a ex:Range .                                                  | s.ttl:2:7  | @prefix
            :ok a dq:Expression ; dq:expression "v > nn" .                    | s.ttl:2:42 | did you mean 'n'?
            :ok a dq:Expression ; dq:expression "QUALITY(ok)" .               | s.ttl:2:   | ok -> ok
            """)
    void aMistakeHasItsPlaceAndItsCure(String turtle, String place, String cure) {
        assertThatThrownBy(() -> run(turtle))
                .isInstanceOf(ScriptException.class)
                .hasMessageContainingAll(place, cure);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            [(?t col:v ?v) print(?v) -> (?t :ok 0)]         | print is refused
            [(?t col:v ?v) -> print(?v)]                    | print is refused
            [(?t col:v ?v) now(?n) -> (?t :ok 0)]           | now is refused
            [(?t col:v ?v) -> remove(0)]                    | remove is refused
            [(?t col:v ?v) lesThan(?v, 1) -> (?t :ok 0)]    | did you mean 'lessThan'?
            [(?t col:v ?v) sum(?v, 1) -> (?t :ok 0)]        | sum takes 3 arguments
            [(?t :ok 0) <- (?t col:v ?v)]                   | only plain forward rules
            [noValue(?t col:v) -> (?t :ok 0)]               | (?t rdf:type dq:Row)
            [(?t col:v ?v) -> (?t :ok 0)                    | this is no rule
            """)
    void aRuleThatCouldDoHarmOrNothingIsRefused(String rule, String cure) {
        assertThatThrownBy(() -> run(rules(rule)))
                .isInstanceOf(ScriptException.class)
                .hasMessageContainingAll("s.ttl:3:", cure);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            (?t col:flag true)                               | 'true'^^xsd:boolean
            (?t col:v ?v) lessThan(?v, 0.1)                  | '0.1'^^xsd:double
            (?t col:v ?v) lessThan(?v, 1e3)                  | '1e3'^^xsd:double
            (?t col:n ?n) lessThan(?n, 3000000000)           | '3000000000'^^xsd:long
            (?t col:v 9)                                     | equal(...)
            (?t col:name ?a) lessThan(?a, 'b')               | orders two numbers
            (?t col:n ?n) quotient(?n, 2, ?half)             | 7/2 is 3
            (?t col:v ?v) noValue(?t :ok)                    | order in which rules fire
            (?t col:name ?a) regex(?a, '^a')                 | whole text
            (?t :v ?v)                                       | col:v
            (?t col:v ?v) greaterThan(?V, 3)                 | letter case
            (?t col:v ?v) greaterThan(?v, '3')               | orders two numbers
            (?t col:name a)                                  | put a text in quotes
            (?t col:n '7')                                   | without quotes
            (?t col:v ?v) equal(?v, '2024-01-05T08:30:00'^^xsd:dateTime) | Z or an offset
            """)
    void aTrapGetsAWarningWithItsCure(String conditions, String cure) {
        assertThat(run(rules("[" + conditions + " -> (?t :ok 0)]")).warnings())
                .singleElement()
                .asString()
                .contains("s.ttl:3:", cure);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {"(?t :ok 'bad') | is no number", "(?t :ok 0) (?t :okk 0) | did you mean :ok?"})
    void aConclusionThatChangesNothingGetsAWarning(String conclusions, String cure) {
        assertThat(run(rules("[(?t col:v ?v) -> " + conclusions + "]")).warnings())
                .anyMatch(warning -> warning.contains(cure));
    }

    @Test
    void aPropertyUnderTheUsersOwnPrefixIsRefused() {
        assertThatThrownBy(() -> run("s.ttl", PREFIXES + ":ok a dq:Range ; dq:column \"v\" ; dq:min 0 ; :max 5 ."))
                .hasMessageContainingAll("s.ttl:2:", "write dq:max");
    }

    @Test
    void aRowOnWhichABuiltinFailsIsNotJudged() {
        Outcome outcome = run(rules("[(?t col:n ?n) quotient(14, ?n, ?q) -> (?t :ok ?q)]"));

        assertThat(outcome.rows()).containsExactly(List.of(2.0), Arrays.asList((Object) null));
        assertThat(outcome.warnings()).anyMatch(warning -> warning.contains("failed on a row"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[(?t col:n ?n) -> (?t :count ?n)] [(?t :count ?n) sum(?n, 1, ?m) -> (?t :count ?m) (?t :ok 0)]",
                "[(?t col:name ?a) -> (?t :text ?a)] [(?t :text ?a) strConcat(?a, ?a, ?b) -> (?t :text ?b) (?t :ok 0)]",
                "[(?t col:n ?n) -> (?t :count ?n)] [(?t :count ?n) (?t :count ?o) sum(?n, ?o, ?m) -> (?t :count ?m) (?t :ok 0)]"
            })
    @Timeout(120)
    void rulesThatNeverEndAreStopped(String endless) {
        assertThatThrownBy(() -> run(rules(endless)))
                .isInstanceOf(RunException.class)
                .hasMessageContaining("the rules of ok do not terminate");
    }

    @Test
    void nothingReachesAServer() throws IOException {
        try (var server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            String url = "http://127.0.0.1:" + server.getLocalPort() + "/more";

            assertRefused("s.ttl", PREFIXES + RANGE + "<> owl:imports <" + url + "> .");
            assertRefused("s.ttl", PREFIXES + rules("@include <" + url + "> ."));
            assertRefused("s.ttl", PREFIXES + ":ok a dq:Rules ; dq:rulesFile <" + url + "> .");
            assertRefused("s.jsonld", jsonLd("\"" + url + "\""));
            assertThat(run("s.rdf", rdfXml("<!DOCTYPE rdf:RDF SYSTEM \"" + url + "\">", "v"))
                            .rows())
                    .hasSize(2);

            server.setSoTimeout(50);
            assertThatThrownBy(server::accept).isInstanceOf(SocketTimeoutException.class);
        }
    }

    @Test
    void nothingOutsideTheFolderTreeIsRead() throws IOException {
        Path secret = Files.writeString(outside.resolve("secret"), "v");
        Files.createSymbolicLink(folder.resolve("link"), secret);

        for (String name :
                List.of("../secret", "link", secret.toString(), secret.toUri().toString())) {
            assertRefused("s.ttl", PREFIXES + RANGE + "<> owl:imports <" + name + "> .");
            assertRefused("s.ttl", PREFIXES + rules("@include <" + name + "> ."));
            assertRefused("s.ttl", PREFIXES + ":ok a dq:Rules ; dq:rulesFile \"" + name + "\" .");
        }
        assertThatThrownBy(() -> run(
                        "s.rdf",
                        rdfXml("<!DOCTYPE rdf:RDF [<!ENTITY outer SYSTEM \"" + secret.toUri() + "\">]>", "&outer;")))
                .isInstanceOf(ScriptException.class);
    }

    private void assertRefused(String file, String ontology) {
        assertThatThrownBy(() -> run(file, ontology))
                .isInstanceOf(ScriptException.class)
                .hasMessageContainingAll(file, "is refused");
    }

    @Test
    void rulesComeFromFilesInTheTree() {
        StockWorkbench.write(
                folder.resolve("rules/a.rules"),
                "# Both files count.\n@include <b.rules> .\n[low: (?t col:v ?v) lessThan(?v, 2) -> (?t :ok 0.1)]");
        StockWorkbench.write(
                folder.resolve("rules/b.rules"), "@include <a.rules> .\n(?t col:name 'b') -> (?t :ok 0) .");

        assertThat(run(":ok a dq:Rules ; dq:rulesFile \"rules/a.rules\" .").rows())
                .containsExactly(List.of(0.1), List.of(0.0));
    }

    @Test
    void metricsThatNoQueryAsksForChangeNoPlan() {
        Script declared = script(
                "s.ttl",
                PREFIXES + RANGE + ":moving a dq:Variation ; dq:column \"v\" ; dq:rows 2 .",
                "SELECT name, SUM(v) FROM s GROUP BY name");
        Script bare = StockWorkbench.script(declared.text().replaceFirst("CREATE QUALITY.*", ""), folder);

        assertThat(stepsOf(declared)).isEqualTo(stepsOf(bare)).hasSizeGreaterThan(2);
    }

    private static List<String> stepsOf(Script script) {
        return StockWorkbench.STOCK
                .explain(script, Map.of())
                .lines()
                .filter(line -> !line.contains("rewrites"))
                .toList();
    }

    @Test
    void resultsCanBeWrittenAsDqvMeasurements() throws IOException {
        String select =
                "CREATE SINK out WITH (path = 'out.ttl', metrics = 'urn:example#'); INSERT INTO out SELECT name, QUALITY(ok) AS ok FROM s";
        StockWorkbench.STOCK.run(script("s.ttl", PREFIXES + RANGE, select), Map.of());

        Model written = RDFParser.fromString(Files.readString(folder.resolve("out.ttl")), Lang.TURTLE)
                .toModel();
        Function<String, Property> dqv = term -> written.createProperty("http://www.w3.org/ns/dqv#" + term);
        assertThat(written.listSubjectsWithProperty(
                                dqv.apply("isMeasurementOf"), written.createResource("urn:example#ok"))
                        .toList())
                .map(measurement -> measurement
                                .getPropertyResourceValue(dqv.apply("computedOn"))
                                .getProperty(written.createProperty("urn:weir:column#name"))
                                .getString()
                        + measurement.getProperty(dqv.apply("value")).getDouble())
                .containsExactlyInAnyOrder("a1.0", "b0.0");
    }
}
