package weir.web;

import java.util.List;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.openqa.selenium.By;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import weir.kit.Tail;

/** Headless Chromium, which is kept from the network. */
final class HeadlessBrowser implements AutoCloseable {
    private static final Logger SELENIUM = Logger.getLogger("org.openqa.selenium");

    final ChromeDriver driver;

    HeadlessBrowser() {
        SELENIUM.setLevel(Level.SEVERE);
        var options =
                new ChromeOptions().setBinary(InstalledPrograms.find("chromium").toFile());
        options.addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-dev-shm-usage",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--window-size=1400,900");
        if (InstalledPrograms.AS_ROOT) {
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(
                                InstalledPrograms.find("chromedriver").toFile())
                        .build(),
                options);
    }

    /** The texts of the elements that fit a selector, at one instant. */
    List<String> texts(String selector) {
        var found = (List<?>) driver.executeScript(
                "return [...document.querySelectorAll(arguments[0])].map(each => each.innerText.replace(/\\s+/g, ' ').trim())",
                selector);
        return found.stream().map(String::valueOf).toList();
    }

    void await(String selector, String text) throws InterruptedException {
        try {
            Tail.await("it showed", () -> texts(selector).stream().anyMatch(each -> each.contains(text)));
        } catch (AssertionError inVain) {
            throw new AssertionError(selector + " never had '" + text + "', in " + texts("body") + errors(), inVain);
        }
    }

    /** Clicks the first that has a text. The page may replace it at any moment. */
    void click(String selector, String text) throws InterruptedException {
        await(selector, text);
        Tail.await(selector + " was clicked", () -> {
            try {
                Optional<WebElement> found = driver.findElements(By.cssSelector(selector)).stream()
                        .filter(each -> each.getText().contains(text))
                        .findFirst();
                found.ifPresent(WebElement::click);
                return found.isPresent();
            } catch (StaleElementReferenceException replaced) {
                return false;
            }
        });
    }

    void type(String selector, CharSequence... keys) throws InterruptedException {
        await(selector, "");
        driver.findElement(By.cssSelector(selector)).sendKeys(keys);
    }

    /** What scripts have thrown and the page's policy has refused, since the last call. */
    List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.contains("Failed to load resource"))
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }
}
