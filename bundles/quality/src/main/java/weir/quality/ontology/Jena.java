package weir.quality.ontology;

import java.util.function.Supplier;
import org.apache.jena.sys.JenaSystem;

/** Runs code that uses Jena, whose parts find each other through the thread's class loader. */
public final class Jena {
    private Jena() {}

    public static <T> T call(Supplier<T> work) {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(Jena.class.getClassLoader());
        try {
            JenaSystem.init();
            return work.get();
        } finally {
            thread.setContextClassLoader(before);
        }
    }
}
