package zoo;

public class Square extends Shape {
    @Override
    public double area() {
        return 9;
    }
}
