package sneakpath.junit;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import javax.tools.ToolProvider;

/**
 * Runs `javac` for each line on descriptor 3, and answers with its status on descriptor 4. Its first
 * argument is a file of those for `javac`, each ended by a zero byte. Its second gets the output.
 */
public final class Compiler {
    private Compiler() {}

    public static void main(String[] files) throws IOException {
        try (InputStream requests = new FileInputStream("/dev/fd/3");
                OutputStream answers = new FileOutputStream("/dev/fd/4")) {
            while (requests.read() >= 0) {
                String words = new String(Files.readAllBytes(Paths.get(files[0])), StandardCharsets.UTF_8);
                try (OutputStream output = new FileOutputStream(files[1])) {
                    int status = ToolProvider.getSystemJavaCompiler().run(null, output, output, words.split("\0"));
                    answers.write((status + "\n").getBytes(StandardCharsets.UTF_8));
                }
            }
        }
    }
}
