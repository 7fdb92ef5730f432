package weir.api.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TypeTest {
    @Test
    void aNameGivesBackTheOneInstanceOfItsType() {
        String name = "MAP<DECIMAL(9, 2), ARRAY<ROW<a BYTES, \"b, \"\"c\"\">\" INTERVAL>>>";
        Type parsed = TypeNameParser.parse(name);

        assertThat(parsed.name()).isEqualTo(name);
        assertThat(parsed)
                .isSameAs(Type.map(
                        Type.decimal(9, 2),
                        Type.array(
                                Type.row(List.of(new Field("a", Type.BYTES), new Field("b, \"c\">", Type.INTERVAL))))));
        for (String wrong : List.of("", "bigint", "ARRAY<BIGINT", "DECIMAL(39, 0)", "ROW<\"a BIGINT>", "BIGINT ")) {
            assertThatIllegalArgumentException().isThrownBy(() -> Type.valueOf(wrong));
        }
    }

    @Test
    void aPlugInThatWasCompiledWhenItWasAnEnumStillRuns(@TempDir Path folder) throws Exception {
        Path type = Files.writeString(folder.resolve("Type.java"), """
                package weir.api.data;
                public enum Type { BOOLEAN, BIGINT, DOUBLE, STRING, TIMESTAMP; public boolean isNumeric() { return false; } }
                """);
        Path plugIn = Files.writeString(folder.resolve("OldPlugIn.java"), """
                import weir.api.data.Type;
                public class OldPlugIn implements java.util.function.Supplier<String> {
                    public String get() {
                        String seen = "";
                        for (Type type : Type.values()) {
                            seen += switch (Type.valueOf(type.name())) {
                                case BOOLEAN -> "flag";
                                case BIGINT, DOUBLE -> "number";
                                case STRING -> "text";
                                case TIMESTAMP -> "time";
                            } + type.ordinal() + (type.isNumeric() || type == Type.STRING ? "=" + type : "") + " ";
                        }
                        return seen;
                    }
                }
                """);
        assertThat(ToolProvider.findFirst("javac")
                        .orElseThrow()
                        .run(
                                System.out,
                                System.err,
                                "-proc:none",
                                "-cp",
                                "" + folder,
                                "-d",
                                "" + folder,
                                "" + type,
                                "" + plugIn))
                .isZero();

        // The parent is asked first, so the plug-in gets today's Type.
        try (var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, Type.class.getClassLoader())) {
            var old =
                    (Supplier<?>) loader.loadClass("OldPlugIn").getConstructor().newInstance();
            assertThat(old.get()).isEqualTo("flag0 number1=BIGINT number2=DOUBLE text3=STRING time4 ");
        }
    }
}
